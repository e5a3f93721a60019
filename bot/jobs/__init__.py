"""Running stored jobs: the durable queue, its replicas and its limits."""
