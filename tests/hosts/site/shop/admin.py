from django.contrib import admin
from django.db import models

from tagsuggest.widgets import TagSelect

from .models import Product


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    formfield_overrides = {models.ManyToManyField: {"widget": TagSelect("shop.product")}}
