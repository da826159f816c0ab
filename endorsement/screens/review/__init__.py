"""What the queue, the proposal and the conflict screens read and ask."""
