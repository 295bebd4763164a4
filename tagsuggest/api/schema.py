from importlib.resources import files

from django.http import HttpResponse
from rest_framework.request import Request

from tagsuggest.api.base import Endpoint


class Schema(Endpoint):
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(files("tagsuggest.api").joinpath("openapi.yaml").read_bytes(), "application/yaml")
