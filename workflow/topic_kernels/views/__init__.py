"""Views of a text besides its topics. Each turns texts into rows of unit length."""
