"""The settings of the small models that tests train."""

SMALL = {"hidden": 24, "embedding": 20, "encoder_hidden": 20, "learning_rate": 0.01}
SMALL |= {"bfloat16": False}  # so that every processor trains much the same model
