// Package search is the in-memory index that ranks skills against a request.
//
// Text is normalised (NFKC, lower case, no accents) and cut into terms. Words
// are split at punctuation, case changes and digits, lose their English
// endings, and are dropped if they are stop words. Chinese, Japanese and Korean
// give each character and each adjacent pair.
//
// Words are ranked by BM25 with fields and without term frequency, and blended
// with meaning when the query has vectors. The rules are:
//
//   - A score runs from 0 to 1, and is relevance times health. Relevance is
//     measured against the query, not against the best hit, so one threshold
//     serves every query. Hits come in order of score.
//   - A live skill whose ID or name is the whole query ranks first, whatever
//     its health, and scores at least 0.96.
//   - A word counts once, in the first field that holds it.
//   - A word that no skill holds may be read as a typo, or as the start of a word.
//   - The best skill for each part of a request is lifted towards the leader.
//   - A negative intent that is nearer to the query than any positive text cuts
//     the score to a quarter. Negative text never raises a skill.
//   - A skill that has keywords, none of them in the query, is dropped if a live
//     near-twin has one that is.
//   - A zombie ranks below every live skill that fits, even when the query is
//     its name, but not below one that merely shares a stray word.
//   - Filters apply before the limit. A rejected document counts towards the
//     catalog's statistics (which words exist, how common they are, and the
//     median cosine), and has no other effect.
//   - Ties go by ID. Results depend on what the index holds, never on the order
//     of the writes that led there.
//
// A write costs the size of its document. A search costs the postings of its
// terms, plus one pass over an integer per document, and with vectors one dot
// product per document. Browsing costs the documents that it looks at.
package search
