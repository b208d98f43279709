"""The named datasets, and loading or exporting any corpus."""
