"""form.py BROWSER URL IMAGE TEXTS"""

import json
import sys

from playwright.sync_api import sync_playwright

executable, url, image, texts = sys.argv[1:]
texts = json.loads(texts)
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=executable)
    page = browser.new_page()
    page.goto(url)
    for name, text in texts.items():
        page.locator(f"#{name}").fill(text)
    page.locator("#country").select_option(label="France")
    page.locator("#terms").check()
    page.locator("#send").click()
    page.locator("#thanks").wait_for()
    page.screenshot(path=image)
    browser.close()
