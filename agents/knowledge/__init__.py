"""The company's documents: reading them, indexing them and searching them."""
