"""Images and the models that read them."""
