"""Dictionaries, thesauri and word lists, as people keep them."""
