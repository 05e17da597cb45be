from train.stance_reader.build import main

main()
