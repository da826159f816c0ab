"""What surrounds the views: middleware, probes, error pages and the API reference."""
