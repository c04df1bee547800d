"""A model's *cutter*: where tokens and sentences end, as `training/cutting/` learned it."""
