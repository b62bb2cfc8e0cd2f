"""Problems, their solutions, and their encoding as a model."""
