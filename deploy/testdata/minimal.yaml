image: registry.example.com/skillshub:1
