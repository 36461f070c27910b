"""The fake in a container: a checkout in the layout of the published image, and the image that holds it."""
