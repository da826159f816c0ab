"""The ledger: a Merkle tree of opaque ids and bytes, its signed checkpoints, and proofs about both."""
