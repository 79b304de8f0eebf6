# The report and the status page are tested in a real browser.
debian chromium fonts-liberation
