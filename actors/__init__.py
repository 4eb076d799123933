"""The core: one detached process per profile that holds every rule and alone writes the database."""
