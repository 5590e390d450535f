"""shot.py BROWSER URL IMAGE"""

import sys

from playwright.sync_api import sync_playwright

executable, url, image = sys.argv[1:]
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=executable)
    page = browser.new_page()
    page.goto(url)
    page.screenshot(path=image)
    browser.close()
