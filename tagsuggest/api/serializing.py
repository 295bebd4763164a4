"""Checking input and paging output, for the endpoints that use serializers."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.response import Response
from rest_framework.views import APIView

from tagsuggest import limits


class Pages(LimitOffsetPagination):
    default_limit = 50
    max_limit = limits.PAGE


def paged(view: APIView, rows: QuerySet[Any] | list[Any], serializer: type[serializers.Serializer[Any]]) -> Response:
    pages = Pages()
    page = pages.paginate_queryset(rows, view.request, view)
    return pages.get_paginated_response(serializer(page, many=True).data)


def validated(serializer: type[serializers.Serializer[Any]], given: Any, *, partial: bool = False) -> dict[str, Any]:
    checked = serializer(data=given, partial=partial)
    checked.is_valid(raise_exception=True)
    return dict(checked.validated_data)
