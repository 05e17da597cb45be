"""Links, words, sentences and languages. No torch."""
