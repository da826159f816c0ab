from django import template

from endorsement.dashboard import charts

register = template.Library()
register.filter(charts.along)
register.filter(charts.duration)
register.filter(charts.segments)
