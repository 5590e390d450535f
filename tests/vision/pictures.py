"""Images for the tests."""

from PIL import Image, ImageDraw

from vision.images import encode


def blank(size=(1280, 720), colour="white"):
    return encode(Image.new("RGB", size, colour))


def with_boxes(*boxes, size=(1280, 720), colour="black"):
    image = Image.new("RGB", size, "white")
    for x, y, width, height in boxes:
        image.paste(colour, (x, y, x + width, y + height))
    return encode(image)


def page(status="Pending", ink="#222", paper="white"):
    """Twenty rows of text. The status of the fourth stands at (700, 130)."""
    image = Image.new("RGB", (1280, 720), paper)
    draw = ImageDraw.Draw(image)
    for row in range(20):
        y = 40 + 30 * row
        draw.text((40, y), f"Order {1000 + row}, for a customer of the northern warehouse", ink, font_size=14)
        draw.text((700, y), status if row == 3 else "Pending", ink, font_size=14)
    return image
