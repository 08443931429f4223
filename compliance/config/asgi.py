import os
import warnings

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

from compliance.config.body_limit import BodyLimit

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "compliance.config.settings")
# WhiteNoise reads a static file in one piece, which is right for files as small as ours.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
pages = get_asgi_application()

from compliance.web.sockets import sockets  # noqa: E402  (it imports models, so Django must be set up first)

application = ProtocolTypeRouter({"http": BodyLimit(pages), "websocket": sockets})
