"""Settings, URLs, the `onrecord` command and the embedded runtime."""
