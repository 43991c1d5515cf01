// Package search is the in-memory inverted index that ranks skills against a query.
//
// Text is normalised (NFKC, lower case, no accents) and tokenized. Words are
// split at punctuation, case changes and digits, stemmed as English, and dropped
// if they are stop words. Chinese, Japanese and Korean give unigrams and bigrams.
// A name with a symbol, such as C++ or .NET, is one word.
//
// The lexical score is BM25F without term frequency. When the query has vectors,
// a semantic score from cosine similarity is added to it. The rules are:
//
//   - A score runs from 0 to 1, and is relevance times health. Relevance is
//     normalised by the query, not by the best hit, so one threshold serves
//     every query. Hits come in order of score.
//   - A live skill (one that is not a zombie) whose ID or name is the whole
//     query ranks first, whatever its health, and scores at least 0.96.
//   - A word counts once, in the first field that contains it.
//   - A word that is in no skill may be corrected as a typo, or completed as a prefix.
//   - In a query with several parts, the best skill for each is promoted towards the top hit.
//   - A negative intent that is closer to the query than any positive text cuts
//     the score to a quarter. Negative text never raises a score.
//   - A skill that has keywords, none of them in the query, is dropped if a live
//     near-duplicate has one that is.
//   - A zombie ranks below every live skill that matches well, even when the query
//     is its name, but not below one that only shares an incidental word.
//   - A skill is lifted for requests like those that it was used for, unless it is a zombie
//     or a negative intent applies. One caller's uses do not lift it over a skill whose
//     own text fits well, and much better.
//   - A document in a private namespace that the query does not name has no effect
//     at all: the results are those of an index without it.
//   - Filters apply before the limit. A rejected document counts towards the
//     corpus statistics (the vocabulary, document frequencies and the median
//     cosine), and has no other effect.
//   - If the query asks, hits with one Fingerprint collapse into the best, before the limit.
//     A document that the query names is never hidden behind one that it does not.
//   - Ties are broken by ID. Results depend on what the index holds, never on the
//     order of the writes.
//
// A write costs the size of its document. A search costs the postings of its
// terms, plus one pass over an integer per document, and with vectors one dot
// product per document. Browsing costs the documents that it looks at.
package search
