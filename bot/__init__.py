"""The wiring: command line, settings, server, worker and store."""
