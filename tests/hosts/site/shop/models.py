from django.contrib.auth.models import Group
from django.db import models


class Category(models.Model):
    name = models.CharField(max_length=100, unique=True)

    def __str__(self):
        return self.name


class Product(models.Model):
    name = models.CharField(max_length=200)
    categories = models.ManyToManyField(Category, blank=True)

    def __str__(self):
        return self.name


class Ticket(models.Model):
    team = models.ForeignKey(Group, models.CASCADE)
    subject = models.CharField(max_length=200)
    keywords = models.TextField(blank=True)

    def __str__(self):
        return self.subject
