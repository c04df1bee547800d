"""Learn where sentences end."""
