"""The reference rebuild: a store that meets the whole contract."""
