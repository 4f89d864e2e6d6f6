from bengali_kg.cli import main

main()
