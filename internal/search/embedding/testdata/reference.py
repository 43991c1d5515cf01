"""Prints reference.jsonl: the tokens and vectors that sentence-transformers gives for the texts below."""

import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = [
    "a",
    "Convert 250 US dollars to euros at today's rate.",
    "get_weekly_report(userID=42) https://example.com/a?b=c",
    "请帮我查一下明天上海的天气，顺便订一张去北京的高铁票。",
    "来週の会議の議事録を要約して、ﾒｰﾙで送ってください。ｶﾞｲﾄﾞ",
    "회의록을 번역해 주세요. Переведи отчёт. ترجم التقرير रिपोर्ट का अनुवाद करें แปลรายงาน",
    "Ship it 🚀🎉 👩\u200d👩\u200d👧 🇯🇵 👍🏽 ❤️ 𓀀𓀁𓀂",
    " \todd\u00a0spaces\u3000and\u200bzero\u2003width\r\n\n  \ufefflines\u2028\x85end▁x\x00\x07 ",
    "Cafe\u0301 café ﬁnal Ｆｕｌｌ ① ½ ™ Vie\u0323\u0302t",
    "Reconcile every invoice with its purchase order, then report the differences. " * 40,
    "把每张发票与采购订单核对然后报告差异" * 200,
]

model = SentenceTransformer(sys.argv[1], device="cpu")
for text in TEXTS:
    tokens = model.tokenize([text])["input_ids"][0].tolist()
    vector = [round(float(x), 5) for x in model.encode(text, normalize_embeddings=True)]
    print(json.dumps({"text": text, "tokens": tokens, "vector": vector}, ensure_ascii=False, separators=(",", ":")))
