"""Food knowledge: a vocabulary, and readers for labels and for statements of allergy."""
