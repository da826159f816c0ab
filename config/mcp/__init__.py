"""The Model Context Protocol server. The SDK is slow to import, so nothing loads it before its first use."""
