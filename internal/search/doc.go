// Package search is the in-memory index that ranks skills against a request.
//
// Text is normalised (NFKC, lower case, no accents) and cut into terms. Words
// are split at punctuation, case changes and digits, lose their English
// endings, and are dropped if they are stop words. Chinese, Japanese and Korean
// give each character and each adjacent pair.
//
// Ranking is BM25F, under these rules:
//
//   - A score runs from 0 to 1, and is relevance times health. Relevance is
//     measured against the query, not against the best hit, so one threshold
//     serves every query.
//   - A live skill whose ID or name is the whole query ranks first, whatever
//     its health, and has relevance 1.
//   - A zombie ranks below every live skill that fits, even when the query is
//     its name, but not below one that merely shares a stray word.
//   - Negative text never raises a skill.
//   - Filters apply before the limit. A rejected document counts towards how
//     common a term is, and has no other effect.
//   - Ties go by ID. Results depend on what the index holds, never on the order
//     of the writes that led there.
//
// A write costs the size of its document. A search costs the postings of its
// terms, plus one pass over an integer per document.
package search
