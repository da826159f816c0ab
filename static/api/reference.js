const reference = document.getElementById("reference");

// With no validator, the page sends the schema to no other host.
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, deepLinking: true, validatorUrl: null });
