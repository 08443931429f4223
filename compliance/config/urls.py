from django.urls import include, path

urlpatterns = [
    path("", include("compliance.web.urls")),
    path("", include("compliance.web.audit")),
    path("", include("compliance.web.integrations")),
    path("api/", include("compliance.api.urls")),
]
