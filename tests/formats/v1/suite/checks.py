def check(page):
    return page.soup.h1 is not None
