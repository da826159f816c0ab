from memory.loading import modules_of

urlpatterns = [route for module in modules_of("endorsement.screens.pages") for route in module.urlpatterns]
