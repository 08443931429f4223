from django.urls import include, path

urlpatterns = [
    path("", include("compliance.web.urls")),
    path("api/", include("compliance.api.urls")),
]
handler400 = "compliance.api.errors.bad_request"
