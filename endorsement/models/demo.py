from django.db import models

from memory.models import Workspace


class Demo(models.Model):
    """Marks the workspace of sample data. Its name would not do, since a real one could take that name."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="demo")

    def __str__(self) -> str:
        return str(self.workspace_id)
