"""Prints wordpiece.jsonl: what tokenizers and ONNX Runtime, in float32, give for reference.jsonl's texts and a few more."""

import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

with Path(__file__).with_name("reference.jsonl").open(encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] for line in lines]
texts.append("İstanbul ÅNGSTRÖM Straße ΟΔΟΣ naïve, señor! $5+3^2 «x» ##ing " + "y" * 101)

tokenizer = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
tokenizer.no_padding()
tokenizer.enable_truncation(256)
session = InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
for text in texts:
    tokens = tokenizer.encode(text).ids
    ids = np.array([tokens])
    mean = session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)})[0][0].mean(0)
    vector = [round(float(x), 4) for x in mean / np.linalg.norm(mean)]
    print(json.dumps({"text": text, "tokens": tokens, "vector": vector}, ensure_ascii=False, separators=(",", ":")))
