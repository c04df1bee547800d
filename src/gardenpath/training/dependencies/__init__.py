"""Training the converter of `gardenpath.dependencies`."""
