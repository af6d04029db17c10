"""Read and write images, manifests, ISO records and reports."""
