"""A page, PDF or Word file on the web, as one piece of evidence."""

from email.message import EmailMessage

from rumorcore.core import Evidence, limits
from rumorcore.core.settings import Settings
from rumorcore.ingest.articles import read_article, web_link
from rumorcore.ingest.sources import Upload
from rumorcore.web import client, permissions


def read_page(link: str, settings: Settings) -> Evidence:
    permissions.check_allowed(settings, "links", "Save the page as a file instead.")
    request = client.Request("links", web_link(link) or link, size=limits.ARTICLE_BYTES)
    return article_in(client.send(request, settings))


def article_in(page: client.Response) -> Evidence:
    """Its link is where it really came from, whatever the page says of itself."""
    headers = EmailMessage()
    headers["Content-Type"] = page.headers.get("Content-Type", "text/html")
    upload = Upload(f"{page.url.host}{page.url.path}".rstrip("/")[:120], page.content)
    article = read_article(upload, headers.get_content_charset("utf-8"), url=str(page.url))
    return article.model_copy(update={"url": str(page.url)})
