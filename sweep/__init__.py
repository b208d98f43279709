"""The orchestrator. It knows stages and parameters, and nothing of hubs."""
