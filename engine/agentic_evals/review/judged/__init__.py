"""The part of a review that a language model or the calling agent judges."""
