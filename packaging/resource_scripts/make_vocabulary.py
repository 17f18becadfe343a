"""Make resources/vocabulary.npz: everyday names, with the direction in which each text model reads each.

python packaging/resource_scripts/make_vocabulary.py
"""

import numpy as np

from salic_desktop.encoders.registry import ENCODERS
from salic_desktop.library.settings import Settings
from salic_desktop.shipped import VOCABULARY, resource
from salic_desktop.task import Task

NAMES = """
dog, cat, horse, cow, sheep, goat, pig, chicken, duck, swan, bird, owl, penguin, rabbit, squirrel, deer, fox, bear,
elephant, giraffe, zebra, lion, tiger, monkey, fish, dolphin, turtle, lizard, snake, frog, butterfly, insect, spider,
baby, child, portrait, group photo, crowd, selfie, wedding, birthday party, graduation, concert, parade, picnic,
camping, hiking, swimming, skiing, snowboarding, surfing, skateboarding, cycling, running, dancing, fishing, climbing,
football, tennis, baseball, basketball, golf, playground, christmas tree, fireworks, halloween,
beach, sea, lake, river, waterfall, mountain, forest, desert, field, garden, park, cave, cliff, glacier, underwater,
sunset, clouds, rainbow, night sky, moon, snow, fog, rain, autumn leaves, flower, tree, cactus, mushroom,
city skyline, street, market, village, house, church, temple, castle, ruins, tower, bridge, lighthouse, windmill, farm,
harbour, airport, railway station, stadium, museum, statue, fountain, graffiti, swimming pool, shop, restaurant,
kitchen, bedroom, bathroom, living room, office, staircase, window, door,
car, bus, truck, train, tram, motorcycle, bicycle, boat, ship, aeroplane, helicopter, tractor, hot-air balloon,
racing car, fire engine, traffic light, street sign, fire hydrant,
meal, breakfast, pizza, cake, sandwich, salad, fruit, vegetables, bread, ice cream, doughnut, sushi, barbecue, coffee,
wine, beer,
book, toy, teddy bear, doll, lego, kite, umbrella, balloon, candle, clock, vase, bench, chair, sofa, computer, phone,
television, camera, guitar, piano, shoes, hat, jewellery, suitcase, flag, campfire,
painting, drawing, map, document, receipt, screenshot, poster
"""

if __name__ == "__main__":
    names, vectors = [name.strip() for name in NAMES.split(",")], {}
    for model in {
        encoder.descriptions.name: encoder.descriptions for encoder in ENCODERS if encoder.descriptions
    }.values():
        read = model.load(Settings.load().models(), Task())
        vectors[model.name] = np.array([model.direction_of(name, read) for name in names], np.float16)
    with resource(VOCABULARY).open("wb") as file:
        np.savez_compressed(file, names=names, **vectors)
