"""batch.py BROWSER URLS FOLDER JOBS each|shared"""

import asyncio
import sys
from pathlib import Path

from playwright.async_api import async_playwright


async def work(browser, shared, queue, folder):
    for index, url in queue:
        context = shared or await browser.new_context()
        page = await context.new_page()
        await page.goto(url)
        await page.screenshot(path=Path(folder, f"{index}.png"))
        await (page if shared else context).close()


async def main(executable, urls, folder, jobs, contexts):
    queue = enumerate(Path(urls).read_text().split())
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=executable)
        shared = await browser.new_context() if contexts == "shared" else None
        await asyncio.gather(*(work(browser, shared, queue, folder) for _ in range(int(jobs))))
        await browser.close()


asyncio.run(main(*sys.argv[1:]))
