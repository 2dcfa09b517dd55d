"""A seat in a hosted world: the wire contract, its client, the credential broker and the body."""
