from django.http import HttpResponse
from django.utils.http import content_disposition_header


def download(content: bytes | memoryview, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return HttpResponse(bytes(content), content_type=content_type, headers={"Content-Disposition": disposition})
